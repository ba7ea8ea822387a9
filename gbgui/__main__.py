import sys

from gbgui.cli import main

sys.exit(main())
