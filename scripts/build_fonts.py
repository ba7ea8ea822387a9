"""Build assets/fonts: Inter, with ν and γ from STIX Two Math so that they do not pass for v and y.

Usage: python scripts/build_fonts.py FOLDER_OF_INTER_OTF_FILES
"""

import sys
from importlib.resources import files
from pathlib import Path

from fontTools import subset
from fontTools.otlLib import builder
from fontTools.pens.boundsPen import BoundsPen
from fontTools.pens.t2CharStringPen import T2CharStringPen
from fontTools.pens.transformPen import TransformPen
from fontTools.ttLib import TTFont

FAMILY = "gbgui Sans"
# Each style takes these characters from these code points of STIX Two Math.
STYLES = {
    "Regular": ("Inter-Regular.otf", {"ν": 0x1D708, "γ": 0x1D6FE}),
    "Bold": ("Inter-SemiBold.otf", {"ν": 0x1D742, "γ": 0x1D738}),
}
# The glyph that is given up to make room for ∇.
SPARE = "◊"
KEPT = [*range(0x20, 0x530), *range(0x1D00, 0x1F00), *range(0x2000, 0x2800), 0x2C7C]


def seat_hat_on_f(font: TTFont) -> None:
    """Inter has no place for an accent on f, so the hat of ISLR's f̂ would cut through the letter."""
    glyphs, (f, hat) = font.getGlyphSet(), (font.getBestCmap()[ord(each)] for each in "f̂")
    letter, accent = BoundsPen(glyphs), BoundsPen(glyphs)
    glyphs[f].draw(letter)
    glyphs[hat].draw(accent)
    (left, _, right, top), (hat_left, foot, hat_right, _) = letter.bounds, accent.bounds
    seat = builder.buildAnchor(round(0.35 * left + 0.65 * right), round(top * 1.06))
    base = builder.buildAnchor(round((hat_left + hat_right) / 2), round(foot))
    rule = builder.buildMarkBasePosSubtable({hat: (0, base)}, {f: {0: seat}}, font.getReverseGlyphMap())
    table = font["GPOS"].table
    table.LookupList.Lookup.append(builder.buildLookup([rule]))
    for record in table.FeatureList.FeatureRecord:
        record.Feature.LookupListIndex.append(len(table.LookupList.Lookup) - 1)


def build(source: Path, style: str, swaps: dict[str, int]) -> TTFont:
    font = TTFont(source)
    maths = TTFont(str(files("ziamath") / "fonts" / "STIXTwoMath-Regular.ttf"))
    subsetter = subset.Subsetter(subset.Options(layout_features=["kern", "tnum", "mark"], hinting=False))
    subsetter.populate(unicodes=KEPT)
    subsetter.subset(font)

    scale = 1.04 * font["OS/2"].sxHeight / maths["OS/2"].sxHeight
    outlines = font["CFF "].cff.topDictIndex[0]
    for character, code_point in swaps.items():
        name, glyph = font.getBestCmap()[ord(character)], maths.getGlyphSet()[maths.getBestCmap()[code_point]]
        width = round(glyph.width * scale)
        pen = T2CharStringPen(width - outlines.Private.nominalWidthX, maths.getGlyphSet())
        glyph.draw(TransformPen(pen, (scale, 0, 0, scale, 0, 0)))
        outlines.CharStrings[name] = pen.getCharString(outlines.Private, outlines.GlobalSubrs)
        font["hmtx"][name] = (width, round(glyph.lsb * scale))

    # Inter has no ∇, which is its ∆ upside down.
    delta, nabla = font.getBestCmap()[ord("∆")], font.getBestCmap()[ord(SPARE)]
    width = font["hmtx"][delta][0]
    pen = T2CharStringPen(width - outlines.Private.nominalWidthX, font.getGlyphSet())
    font.getGlyphSet()[delta].draw(TransformPen(pen, (-1, 0, 0, -1, width, font["OS/2"].sCapHeight)))
    outlines.CharStrings[nabla] = pen.getCharString(outlines.Private, outlines.GlobalSubrs)
    font["hmtx"][nabla] = font["hmtx"][delta]
    for table in font["cmap"].tables:
        table.cmap[ord("∇")] = table.cmap.pop(ord(SPARE))

    seat_hat_on_f(font)
    postscript_name = f"{FAMILY.replace(' ', '')}-{style}"
    font["CFF "].cff.fontNames = [postscript_name]
    outlines.FamilyName, outlines.FullName = FAMILY, f"{FAMILY} {style}"
    for name_id, text in {
        1: FAMILY,
        2: style,
        3: postscript_name,
        4: outlines.FullName,
        6: postscript_name,
    }.items():
        font["name"].removeNames(nameID=name_id)
        font["name"].setName(text, name_id, 3, 1, 0x409)
    if style == "Bold":
        font["OS/2"].usWeightClass, font["OS/2"].fsSelection, font["head"].macStyle = 700, 0b10100000, 1
    return font


if __name__ == "__main__":
    target = Path(__file__).parent.parent / "assets" / "fonts"
    for style, (file_name, swaps) in STYLES.items():
        build(Path(sys.argv[1]) / file_name, style, swaps).save(target / f"gbguiSans-{style}.otf")
