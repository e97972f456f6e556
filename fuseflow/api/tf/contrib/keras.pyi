# Written by tools/generate_api.py. Do not edit it.
from fuseflow.api.tf.keras import *
