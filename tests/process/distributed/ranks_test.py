"""Starts the ranks of rank.c on the loopback interface."""

import json
import os
import signal
import socket
import subprocess
import sys
import unittest
from pathlib import Path

BUILD = Path(os.environ["CAPI_BUILD"])
KINDS = json.loads((BUILD / "share/torch_capi/manifest.json").read_text())["enums"]["error_kind"]
NOT_JOINED = 3
# Far beyond the timeouts of the cases that wait for one, so that only a hang meets it.
PATIENCE = 100


def listening_at(pid):
    own = {os.readlink(entry) for entry in Path(f"/proc/{pid}/fd").iterdir()}
    tables = Path(f"/proc/{pid}/net").glob("tcp*")
    rows = [line.split() for table in tables for line in table.read_text().splitlines()[1:]]
    return [row[1].split(":")[0] for row in rows if row[3] == "0A" and f"socket:[{row[9]}]" in own]


class Case(unittest.TestCase):
    def setUp(self):
        self.port = self.free_port()

    def free_port(self):
        """Bound and not listening, it is given to no other program, and a rank can still take it."""
        holder = socket.socket()
        self.addCleanup(holder.close)
        holder.setsockopt(socket.SOL_SOCKET, socket.SO_REUSEADDR, 1)
        holder.bind(("127.0.0.1", 0))
        return holder.getsockname()[1]

    def launch(self, command, rank, size, **variables):
        inherited = {k: v for k, v in os.environ.items() if not k.startswith(("GLOO_", "TORCHELASTIC_"))}
        usual = {"MASTER_ADDR": "127.0.0.1", "MASTER_PORT": self.port, "RANK": rank, "WORLD_SIZE": size}
        given = {k: str(v) for k, v in (usual | {"LOCAL_RANK": rank, "OMP_NUM_THREADS": 1} | variables).items()}
        pipes = dict.fromkeys(("stdin", "stdout", "stderr"), subprocess.PIPE)
        process = subprocess.Popen(command, env=inherited | given, text=True, **pipes)
        self.addCleanup(lambda: (process.kill(), process.__exit__(None, None, None)))
        return process

    def start(self, scenario, rank, size, backend="gloo", timeout=60, **variables):
        return self.launch([BUILD / "bin/rank", scenario, backend, str(timeout)], rank, size, **variables)

    def finish(self, process, status=0):
        output, errors = process.communicate(timeout=PATIENCE)
        self.assertEqual(process.returncode, status, output + errors)
        return output

    def run_all(self, scenario, size, **settings):
        ranks = [self.start(scenario, rank, size, **settings) for rank in reversed(range(size))]
        return [self.finish(process) for process in ranks]

    def assert_not_joined(self, process, kind, fragment):
        self.assertRegex(self.finish(process, NOT_JOINED), f"^{KINDS[kind]} .*{fragment}")

    def parameters(self, output):
        return [float(line.split()[1]) for line in output.splitlines() if line.startswith("parameter ")]

    def assert_as_alone(self, outputs, backend):
        first, *others = map(self.parameters, outputs)
        alone = self.parameters(self.finish(self.start("training", 0, 1, backend=backend)))
        self.assertEqual(others, [first] * len(others))
        self.assertEqual(len(alone), 68)
        for ours, expected in zip(first, alone, strict=True):
            self.assertAlmostEqual(ours, expected, places=12)


class Gloo(Case):
    def test_collectives_equal_their_definitions(self):
        for size in (1, 3):
            self.run_all("collectives", size)

    def test_two_ranks_train_to_the_parameters_of_one_process(self):
        self.assert_as_alone(self.run_all("training", 2), "none")

    def test_a_rank_in_python_can_be_either_one(self):
        for ours in (0, 1):
            self.port = self.free_port()
            script = Path(__file__).with_name("python_rank.py")
            theirs = self.launch([sys.executable, script], 1 - ours, 2, GLOO_SOCKET_IFNAME="lo")
            self.finish(self.start("beside_python", ours, 2, timeout=PATIENCE))
            self.finish(theirs)

    def test_the_others_get_an_error_when_a_rank_is_killed_or_frozen(self):
        for victim, number in ((2, signal.SIGKILL), (0, signal.SIGKILL), (1, signal.SIGSTOP)):
            self.port = self.free_port()
            ranks = [
                self.start("losing_a_peer", rank, 3, timeout=12, VICTIM=victim, SIGNAL=int(number))
                for rank in range(3)
            ]
            for process in ranks[:victim] + ranks[victim + 1 :]:
                self.finish(process)

    def test_a_rank_that_never_comes_is_named(self):
        self.assert_not_joined(self.start("idling", 1, 2, timeout=4), "distributed", "rank 0 did not come")
        self.assert_not_joined(self.start("idling", 0, 2, timeout=4), "distributed", "rank 1 did not come")

    def test_a_listener_that_says_nothing_is_given_up_on(self):
        with socket.create_server(("127.0.0.1", self.port)):
            self.assert_not_joined(self.start("idling", 1, 2, timeout=1), "distributed", "in time")

    def test_nothing_listens_beyond_the_address(self):
        ranks = [self.start("idling", rank, 2) for rank in range(2)]
        for process, count in zip(ranks, (2, 1), strict=True):
            self.assertIn("joined\n", iter(process.stdout.readline, ""))
            self.assertEqual(listening_at(process.pid), ["0100007F"] * count)
        for process in ranks:
            process.stdin.close()
        self.assertEqual([process.wait(PATIENCE) for process in ranks], [0, 0])

    def test_groups_from_explicit_settings_coexist_and_free_their_port(self):
        self.run_all("rejoining", 2, SECOND_PORT=self.free_port())

    def test_ranks_that_close_at_different_times_meet_again_at_the_port(self):
        self.run_all("meeting_again", 2)

    def test_ranks_that_are_restarted_meet_again_at_a_launchers_store(self):
        import torch.distributed

        listener = socket.create_server(("127.0.0.1", self.port))
        store = torch.distributed.TCPStore(
            "127.0.0.1", self.port, is_master=True, master_listen_fd=listener.detach()
        )
        for _ in range(2):
            self.run_all("meeting_again", 2, TORCHELASTIC_USE_AGENT_STORE=True)
        self.assertTrue(store.check(["default_pg/3//cpu//0/1"]))

    def test_a_process_may_exit_with_collectives_in_flight(self):
        for _ in range(5):
            self.port = self.free_port()
            self.run_all("exiting", 2)

    def test_a_forked_child_is_refused_and_does_no_harm(self):
        self.run_all("forking", 2)

    def test_a_bad_variable_is_named(self):
        for name, value in (("MASTER_ADDR", ""), ("MASTER_PORT", "80x"), ("RANK", 2), ("WORLD_SIZE", "1e9")):
            self.assert_not_joined(self.start("idling", 0, 2, **{name: value}), "value", name)


class Nccl(Case):
    def test_collectives_and_training_on_up_to_two_gpus(self):
        import torch

        if os.environ.get("CAPI_TEST_REHEARSAL") == "cpu":
            self.run_all("collectives", 1)
            return
        # On the stand-in no data moves, so one rank would fail at once and leave the other waiting.
        size = min(torch.cuda.device_count(), 1 if os.environ.get("CAPI_TEST_REHEARSAL") else 2)
        if size == 0:
            self.skipTest("there is no GPU")
        self.run_all("collectives", size, backend="nccl")
        self.port = self.free_port()
        results = self.run_all("training", size, backend="nccl")
        self.assert_as_alone(results, "none-on-gpu")


if __name__ == "__main__":
    unittest.main()
