"""The sources have y up and face +z. The simulator has z up, and its figures face -y."""

import numpy as np

Z_UP_FROM_Y_UP = np.array([[1.0, 0, 0], [0, 0, -1], [0, 1, 0]])
