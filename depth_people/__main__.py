"""`python -m depth_people` is `depth-people`."""

import sys

from depth_people.cli.main import main

sys.exit(main())
