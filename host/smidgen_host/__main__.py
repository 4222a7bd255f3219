from smidgen_host.cli import main

raise SystemExit(main())
