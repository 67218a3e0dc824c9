import sys

from inspector.cli.arguments import main

sys.exit(main())
