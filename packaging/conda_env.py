"""Usage: conda_env.py FOLDER SPEC...  Installs those packages of conda-forge, and what they need, into FOLDER.

Each one's licence goes into FOLDER/share/licenses.
"""

import asyncio
import os
import shutil
import sys
from pathlib import Path

import rattler


async def install(folder: str, specs: list[str]) -> None:
    records = await rattler.solve(["conda-forge"], specs, virtual_packages=rattler.VirtualPackage.detect())
    megabytes = sum(record.size or 0 for record in records) / 1e6
    print(f"==> Installing {len(records)} packages of conda-forge into {folder} ({megabytes:.0f} MB)", flush=True)
    await rattler.install(records, folder, show_progress=False)
    for path in Path(folder, "conda-meta").glob("*.json"):
        record = rattler.PrefixRecord.from_path(path)
        for licence in Path(record.extracted_package_dir).glob("info/licenses"):
            shutil.copytree(licence, Path(folder, "share/licenses", record.name.normalized), dirs_exist_ok=True)


if __name__ == "__main__":
    asyncio.run(install(sys.argv[1], sys.argv[2:]))
    os._exit(0)  # rattler's threads can still be at work, and then crash an interpreter that is shutting down
