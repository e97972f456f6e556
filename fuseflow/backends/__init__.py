"""Machine code for kernels and plans. Internal.

The modules here serve every device; each sub-package is one device. They import `ir`, never `frontend` or `passes`.
"""
