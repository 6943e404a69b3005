"""Writes a scenario's files and the program's configuration into a home folder.

usage: seed.py claude|gemini|codex VERSION SCENARIO.json HOME URL

Prints the environment as NUL-terminated NAME=VALUE items.
"""
import json
import sys
from pathlib import Path

KEY = "dummy-key-for-the-mock-only"
DEFAULT_FILES = {
    "README.md": "# Demo\n\nA small project.\n",
    "notes.txt": "apples\nbananas\ncherries\n",
}


def write(path, text):
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(text, encoding="utf-8")


def merged(base, extra):
    if not (isinstance(base, dict) and isinstance(extra, dict)):
        return extra
    return {**base, **{key: merged(base.get(key), value) for key, value in extra.items()}}


def toml(table, path=()):
    """Yields the lines of a TOML document. Scalars and lists are written as in JSON."""
    if path:
        yield f"[{'.'.join(map(json.dumps, path))}]"
    for key, value in table.items():
        if not isinstance(value, dict):
            yield f"{json.dumps(key)} = {json.dumps(value)}"
    for key, value in table.items():
        if isinstance(value, dict):
            yield from toml(value, (*path, key))


def claude(scenario, home, url, version):
    dialog = scenario.get("dialog")
    config = {
        "hasCompletedOnboarding": dialog != "onboarding",
        "lastOnboardingVersion": version,
        "lastReleaseNotesSeen": version,
        "theme": "dark",
        "numStartups": 5,
        "autoUpdates": False,
        "officialMarketplaceAutoInstallAttempted": True,
        "officialMarketplaceAutoInstalled": True,
        "customApiKeyResponses": {
            "approved": [] if dialog == "api-key" else [KEY[-20:]],
            "rejected": [],
        },
        "projects": {
            str(home / "project"): {
                "hasTrustDialogAccepted": dialog != "trust",
                "hasCompletedProjectOnboarding": True,
                "allowedTools": [],
            }
        },
        **scenario.get("config", {}),
    }
    write(home / ".claude.json", json.dumps(config))
    write(home / ".claude/settings.json", json.dumps(scenario.get("settings", {})))
    return {
        "ANTHROPIC_BASE_URL": url,
        "ANTHROPIC_API_KEY": KEY,
        "CLAUDE_CODE_TMPDIR": home / "tmp",
        "DISABLE_AUTOUPDATER": 1,
        "CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC": 1,
    }


def gemini(scenario, home, url, version):
    settings = {
        "general": {"enableAutoUpdate": False, "enableAutoUpdateNotification": False},
        "privacy": {"usageStatisticsEnabled": False},
    }
    if scenario.get("dialog") != "auth":
        settings["security"] = {"auth": {"selectedType": "gemini-api-key"}}
    write(home / ".gemini/settings.json", json.dumps(merged(settings, scenario.get("settings", {}))))
    if scenario.get("dialog") != "trust":
        write(home / ".gemini/trustedFolders.json", json.dumps({str(home / "project"): "TRUST_FOLDER"}))
    return {"GEMINI_API_KEY": KEY, "GOOGLE_GEMINI_BASE_URL": url}


def codex(scenario, home, url, version):
    settings = {
        "check_for_update_on_startup": False,
        "analytics": {"enabled": False},
        "model_providers": {"mock": {"name": "Mock", "base_url": f"{url}/v1", "env_key": "MOCK_API_KEY", "wire_api": "responses"}},
    }
    if scenario.get("dialog") != "auth":
        settings["model_provider"] = "mock"
    if scenario.get("dialog") != "trust":
        settings["projects"] = {str(home / "project"): {"trust_level": "trusted"}}
    write(home / ".codex/config.toml", "\n".join(toml(merged(settings, scenario.get("settings", {})))) + "\n")
    return {"MOCK_API_KEY": KEY}


def main(name, version, source, home, url):
    try:
        scenario = json.loads(Path(source).read_bytes())
    except ValueError as err:
        sys.exit(f"seed.py: the scenario is not JSON: {err}")
    home = Path(home)
    project = home / "project"
    for file, text in scenario.get("files", DEFAULT_FILES).items():
        if not (project / file).resolve().is_relative_to(project):
            sys.exit(f"seed.py: the file {file} is outside the project folder")
        write(project / file, text)
    configure = {"claude": claude, "gemini": gemini, "codex": codex}[name]
    env = configure(scenario, home, url, version)
    for key, value in {**env, **scenario.get("env", {})}.items():
        print(f"{key}={value}", end="\0")


if __name__ == "__main__":
    main(*sys.argv[1:])
