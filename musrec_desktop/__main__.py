from multiprocessing import freeze_support

from musrec_desktop.cli.main import main

if __name__ == "__main__":
    freeze_support()  # in a bundle, a worker starts as this same program
    main()
