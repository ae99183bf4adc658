"""Checks that notes carry: they remind, ask or block. They catch slips, and are no sandbox."""
