from samejob.cli.main import main

main(prog_name="samejob")
