from .diagnosis import doctor as doctor
from .installer import install as install
from .installer import uninstall as uninstall
