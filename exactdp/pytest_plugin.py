"""Lets pytest collect proof files. Until a folder of them is named, it only adds its options."""

from pathlib import Path

import pytest

_PROOFS_HELP = "a folder of exactdp proof files, to run with one test for each claim"
_CERTIFICATES_HELP = "the folder in which certificates are kept (default: in pytest's cache)"


def pytest_addoption(parser: pytest.Parser) -> None:
    group = parser.getgroup("exactdp")
    group.addoption("--exactdp-proofs", action="append", metavar="DIR", help=_PROOFS_HELP)
    group.addoption("--exactdp-certificates", metavar="DIR", help=_CERTIFICATES_HELP)
    parser.addini("exactdp_proofs", _PROOFS_HELP, type="paths")
    parser.addini("exactdp_certificates", _CERTIFICATES_HELP)


def pytest_configure(config: pytest.Config) -> None:
    here = config.invocation_params.dir
    named = [here / folder for folder in config.getoption("exactdp_proofs") or ()]
    folders = [folder.resolve() for folder in named or config.getini("exactdp_proofs")]
    if not folders:
        return
    for folder in folders:
        if not folder.is_dir():
            raise pytest.UsageError(f"exactdp: {folder} is not a folder; check the path")
        # A folder that is named must run, even if testpaths leaves it out.
        roots = [(here / root).resolve() for root in config.args]
        is_wanted = named or config.args_source == config.ArgsSource.TESTPATHS
        if is_wanted and not any(_overlap(folder, root) for root in roots):
            config.args.append(str(folder))

    from .testing.proof_files import ProofFolders

    config.pluginmanager.register(ProofFolders(folders, _certificates(config)), "exactdp-proofs")


def _overlap(folder: Path, root: Path) -> bool:
    return folder.is_relative_to(root) or root.is_relative_to(folder)


def _certificates(config: pytest.Config) -> Path | None:
    if given := config.getoption("exactdp_certificates"):
        return config.invocation_params.dir / str(given)
    if given := config.getini("exactdp_certificates"):
        return (config.inipath.parent if config.inipath else config.rootpath) / str(given)
    cache: pytest.Cache | None = getattr(config, "cache", None)
    return None if cache is None else cache.mkdir("exactdp")
