"""From files and live services to claims."""
