from rasa_ssa.cli import main

if __name__ == "__main__":  # worker processes import this module too
    main(prog_name="rasa-ssa")
