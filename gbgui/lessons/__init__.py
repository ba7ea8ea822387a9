"""Stages and line searches told as worked steps, and practice problems."""
