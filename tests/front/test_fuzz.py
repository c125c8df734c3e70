import subprocess
import sys
from pathlib import Path


def test_only_our_own_errors_come_out_of_the_readers():
    script = Path(__file__).with_name("fuzz_readers.py")
    run = subprocess.run([sys.executable, script, "0", "120"], capture_output=True, text=True)
    assert run.returncode == 0, f"seed {run.stdout.split()[-1:]}: {run.stderr}"
    assert run.stdout.split()[-1] == "119"
