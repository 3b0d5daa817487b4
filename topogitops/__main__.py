from topogitops.cli import main

main()
