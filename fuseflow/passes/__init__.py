"""Passes: functions from module to module, then from a fused module to a Plan. Internal.

`pipeline.py` lists them in order. They import `ir` alone, and learn of the device from an `ir.Target`.
"""
