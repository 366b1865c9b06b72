"""Usage: conda_env.py FOLDER SPEC...  Installs those packages of conda-forge, and what they need, into FOLDER."""

import asyncio
import sys

import rattler


async def install(folder: str, specs: list[str]) -> None:
    records = await rattler.solve(["conda-forge"], specs, virtual_packages=rattler.VirtualPackage.detect())
    megabytes = sum(record.size or 0 for record in records) / 1e6
    print(f"==> Installing {len(records)} packages of conda-forge into {folder} ({megabytes:.0f} MB)", flush=True)
    await rattler.install(records, folder, show_progress=False)


if __name__ == "__main__":
    asyncio.run(install(sys.argv[1], sys.argv[2:]))
