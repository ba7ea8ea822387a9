; The per-user installer. installer.py defines VERSION, PAYLOAD and OUTPUT.

Target amd64-unicode
ManifestDPIAware true
RequestExecutionLevel user
SetCompressor /SOLID lzma

!include LogicLib.nsh
!include MUI2.nsh
!include WinVer.nsh

!define PROGRAM "$INSTDIR\runtime\pythonw.exe"
; -I keeps out the user's own Python packages, and any code in the folder of a clicked document.
!define ARGUMENTS "-I -m gbgui"
!define ICON "$INSTDIR\gbgui.ico"
!define LISTING "Software\Microsoft\Windows\CurrentVersion\Uninstall\gbgui"
!define SUFFIX "Software\Classes\.gbgui"
!define DOCUMENT "Software\Classes\gbgui.document"

Name gbgui
OutFile "${OUTPUT}"
BrandingText "gbgui ${VERSION}"
InstallDir "$LOCALAPPDATA\Programs\gbgui"
InstallDirRegKey HKCU "${LISTING}" InstallLocation

!define MUI_ICON "${PAYLOAD}/gbgui.ico"
!define MUI_UNICON "${PAYLOAD}/gbgui.ico"
!define MUI_WELCOMEFINISHPAGE_BITMAP "${PAYLOAD}/../panel.bmp"
!define MUI_WELCOMEPAGE_TITLE "Install gbgui ${VERSION}"
!define MUI_WELCOMEPAGE_TEXT "Gradient boosting, one step at a time, on your own table.$\n$\n\
    This installs it for you alone, and needs no administrator. \
    It replaces an earlier version, and keeps your documents and settings."
!define MUI_FINISHPAGE_RUN
!define MUI_FINISHPAGE_RUN_FUNCTION Launch
!define MUI_UNCONFIRMPAGE_TEXT_TOP "This removes gbgui. Your documents and settings stay."
!insertmacro MUI_PAGE_WELCOME
!insertmacro MUI_PAGE_INSTFILES
!insertmacro MUI_PAGE_FINISH
!insertmacro MUI_UNPAGE_CONFIRM
!insertmacro MUI_UNPAGE_INSTFILES
!insertmacro MUI_LANGUAGE English

; Windows lets nobody write to a program that is running.
!macro WaitUntilClosed FILE
    ${DoWhile} ${FileExists} "${FILE}"
        ClearErrors
        FileOpen $0 "${FILE}" a
        ${IfNot} ${Errors}
            FileClose $0
            ${Break}
        ${EndIf}
        ${If} ${Cmd} `MessageBox MB_RETRYCANCEL "gbgui is open. Save your work, close it, and press Retry." \
            /SD IDCANCEL IDCANCEL`
            SetErrorLevel 2
            Quit
        ${EndIf}
    ${Loop}
!macroend

; Only what was installed, since the user may have saved a document beside it.
!macro RemoveProgram
    !insertmacro WaitUntilClosed "${PROGRAM}"
    !insertmacro WaitUntilClosed "$INSTDIR\runtime\python.exe"
    RMDir /r "$INSTDIR\runtime"
    RMDir /r "$INSTDIR\licences"
    Delete "$INSTDIR\gbgui.cmd"
!macroend

!macro TellExplorer
    System::Call "shell32::SHChangeNotify(i 0x08000000, i 0, p 0, p 0)" ; SHCNE_ASSOCCHANGED
!macroend

Function .onInit
    ${IfNot} ${AtLeastBuild} 17763
        MessageBox MB_ICONSTOP "gbgui needs Windows 10 of October 2018, or later." /SD IDOK
        Abort
    ${EndIf}
FunctionEnd

Function Launch
    SetOutPath $DOCUMENTS
    Exec '"${PROGRAM}" ${ARGUMENTS}'
FunctionEnd

Section
    ; A file left from an older version could be imported in place of a new one.
    ${If} ${FileExists} "${ICON}"
        !insertmacro RemoveProgram
    ${EndIf}
    SetOutPath $INSTDIR
    File /r "${PAYLOAD}/*"
    WriteUninstaller "$INSTDIR\uninstall.exe"

    SetOutPath $DOCUMENTS ; The shortcut starts there, and so does the first Save.
    CreateShortcut "$SMPROGRAMS\gbgui.lnk" "${PROGRAM}" "${ARGUMENTS}" "${ICON}"

    WriteRegStr HKCU "${SUFFIX}" "" gbgui.document
    WriteRegStr HKCU "${DOCUMENT}" "" "gbgui document"
    WriteRegStr HKCU "${DOCUMENT}\DefaultIcon" "" "${ICON}"
    WriteRegStr HKCU "${DOCUMENT}\shell\open" FriendlyAppName gbgui
    WriteRegStr HKCU "${DOCUMENT}\shell\open\command" "" '"${PROGRAM}" ${ARGUMENTS} "%1"'
    !insertmacro TellExplorer

    WriteRegStr HKCU "${LISTING}" DisplayName gbgui
    WriteRegStr HKCU "${LISTING}" DisplayVersion "${VERSION}"
    WriteRegStr HKCU "${LISTING}" DisplayIcon "${ICON}"
    WriteRegStr HKCU "${LISTING}" InstallLocation $INSTDIR
    WriteRegStr HKCU "${LISTING}" UninstallString '"$INSTDIR\uninstall.exe"'
    WriteRegStr HKCU "${LISTING}" QuietUninstallString '"$INSTDIR\uninstall.exe" /S'
    WriteRegDWORD HKCU "${LISTING}" NoModify 1
    WriteRegDWORD HKCU "${LISTING}" NoRepair 1
    SectionGetSize 0 $0
    WriteRegDWORD HKCU "${LISTING}" EstimatedSize $0
SectionEnd

Section Uninstall
    !insertmacro RemoveProgram
    Delete "${ICON}"
    Delete "$INSTDIR\uninstall.exe"
    RMDir $INSTDIR
    Delete "$SMPROGRAMS\gbgui.lnk"
    ; The compiled kernels. The copies of unsaved edits, beside them, are the user's.
    RMDir /r "$LOCALAPPDATA\gbgui\Cache"
    RMDir "$LOCALAPPDATA\gbgui"

    DeleteRegKey HKCU "${SUFFIX}"
    DeleteRegKey HKCU "${DOCUMENT}"
    DeleteRegKey HKCU "${LISTING}"
    !insertmacro TellExplorer
SectionEnd
