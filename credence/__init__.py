"""Summaries that keep their doubt, and the pipeline that trains them."""

import os

# onnxruntime's own builds report to Microsoft and store a device id, unless this is set before they start.
os.environ.setdefault("ORT_DISABLE_TELEMETRY", "1")
