"""A real slurmctld with no slurmd, in a network namespace of its own so that it stays on loopback."""

import getpass
import os
import re
import shutil
import subprocess
import time
from contextlib import contextmanager
from functools import cache

from topogitops.model.hostlist import expand

from support import require

PATH = f"{os.environ['PATH']}:/usr/sbin:/sbin"
_ROOT = os.geteuid() == 0
_UNSHARE = ["unshare", "-nu"] if _ROOT else ["unshare", "-cnu", "--keep-caps"]
# Name resolution fails without a second address, and the controller binds the address of its host name.
_START = "ip link set lo up && ip addr add 127.0.0.2/8 dev lo && hostname localhost && exec slurmctld -D -i"
_COMPLAINTS = re.compile(r"lack access|Invalid hostnames|Multiple leaf|Ignoring children|TOPOLOGY: warning|fatal")


@cache
def _can_run():
    if not all(shutil.which(program, path=PATH) for program in ("slurmctld", "sbatch", "unshare", "nsenter", "ip")):
        return False
    return subprocess.run([*_UNSHARE, "true"], capture_output=True).returncode == 0


class Controller:
    def __init__(self, folder, process, env):
        self._folder, self._process, self._env = folder, process, env

    @property
    def log(self):
        return (self._folder / "log").read_text()

    @property
    def complaints(self):
        return [line for line in self.log.splitlines() if _COMPLAINTS.search(line)]

    def ask(self, *command):
        user = [] if _ROOT else ["--user", "--preserve-credentials"]
        enter = ["nsenter", "--target", str(self._process.pid), *user, "--net", "--uts"]
        result = subprocess.run([*enter, *command], env=self._env, capture_output=True, text=True, timeout=60)
        return result.stdout + result.stderr

    def place(self, count, *options):
        """The nodes that a job would get, or None if it is refused."""
        answer = self.ask("sbatch", "--test-only", f"--nodes={count}", *options, "--wrap", "true")
        nodes = re.search(r"on nodes (\S+)", answer)
        return nodes and expand(nodes[1])


@contextmanager
def controller(folder, nodes, topology_conf=None):
    require(_can_run(), "slurmctld in a network namespace")
    (folder / "state").mkdir(parents=True)
    settings = [
        "ClusterName=test",
        "SlurmctldHost=localhost(127.0.0.1)",
        "CommunicationParameters=NoCtldInAddrAny",
        f"SlurmUser={getpass.getuser()}",
        "AuthType=auth/none",
        "CredType=cred/none",
        f"StateSaveLocation={folder}/state",
        f"SlurmctldPidFile={folder}/pid",
        f"MailProg={shutil.which('true')}",
        "SlurmdTimeout=0",
        "SelectType=select/cons_tres",
        *(f"NodeName={node} NodeAddr=127.0.0.1 CPUs=1 State=IDLE" for node in nodes),
        "PartitionName=all Nodes=ALL Default=YES",
    ]
    if topology_conf is not None:
        settings.append("TopologyPlugin=topology/tree")
        (folder / "topology.conf").write_text(topology_conf)
    (folder / "slurm.conf").write_text("\n".join(settings) + "\n")
    # With no SLURM_CONF, a client would look for a controller in DNS.
    env = {"PATH": PATH, "SLURM_CONF": str(folder / "slurm.conf")}
    with (folder / "log").open("w") as log:
        process = subprocess.Popen([*_UNSHARE, "sh", "-c", _START], env=env, stdout=log, stderr=log)
    try:
        running, deadline = Controller(folder, process, env), time.monotonic() + 60
        while "Running as primary" not in running.log:
            assert process.poll() is None, running.log
            assert time.monotonic() < deadline, running.log
            time.sleep(0.05)
        yield running
    finally:
        process.kill()
        process.wait()
