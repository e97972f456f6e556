"""`python -m fuseflow`."""

import sys

from fuseflow.tools.cli import main

sys.exit(main())
