"""Any camera's frame made upright and undistorted, placed by TF, and fed to a pipeline."""
