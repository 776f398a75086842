from skirmish.cli import main

raise SystemExit(main())
