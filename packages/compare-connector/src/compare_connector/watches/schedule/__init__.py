"""Has the system's own scheduler check the watches: Task Scheduler, launchd or a systemd user timer."""
