"""PyInstaller's recipe for Linux, macOS and Windows. `python packaging/bootstrap.py bundle` runs it."""

import sys

import sklearn.feature_extraction.text
from PyInstaller.building.api import COLLECT, EXE, PYZ
from PyInstaller.building.build_main import Analysis
from PyInstaller.building.osx import BUNDLE
from PyInstaller.config import CONF
from PyInstaller.utils.hooks import collect_data_files, collect_submodules

sys.path.insert(0, CONF["specpath"])
import notices
import trim
from bundle import ICON, NOTICES
from environment import ROOT
from svmstudio import __version__

PROJECT_TYPE = "org.svmstudio.project"
# scikit-learn's compiled modules import others, which PyInstaller cannot see. Finding words loads these.
WORD_MODULES = [name for name in sys.modules if name.startswith(f"{sklearn.__name__}.")]

analysis = Analysis(
    [ROOT / "packaging" / "launch.py"],
    pathex=[ROOT],
    # PIQP picks one of its builds by name, to suit the processor, and Rich its table of character widths.
    hiddenimports=[
        # A bundle cannot be imported, so it has no use for the Python interface.
        *collect_submodules("svmstudio", lambda name: not name.startswith("svmstudio.api")),
        *(each for name in ("piqp", "rich") for each in collect_submodules(name)),
        *WORD_MODULES,
    ],
    datas=[
        (ROOT / "resources", "svmstudio/data"),
        *collect_data_files("sklearn.utils"),
        *(file for name in ("svmstudio", "ziamath", "ziafont", "latex2mathml") for file in collect_data_files(name)),
    ],
    excludes=trim.UNUSED_MODULES,
    # qpsolvers is under the LGPL, so it stays in plain files that a user can replace.
    module_collection_mode={"qpsolvers": "py"},
)
binaries, datas = trim.trimmed(analysis.binaries, analysis.datas)
NOTICES.write_text(notices.text(analysis.pure + binaries + datas), "utf-8")
datas.append((NOTICES.name, str(NOTICES), "DATA"))
modules = PYZ(analysis.pure)


def launcher(name, console):
    icon = None if sys.platform == "linux" else str(ICON)
    return EXE(modules, analysis.scripts, name=name, console=console, icon=icon, exclude_binaries=True, upx=False)


# A Windows program either always opens a console or can never print, so there it takes two.
launchers = [launcher("svmstudio", console=sys.platform != "darwin")]
if sys.platform == "win32":
    launchers.append(launcher("svmstudio-gui", console=False))
folder = COLLECT(*launchers, binaries, datas, name="svmstudio", upx=False)

if sys.platform == "darwin":
    BUNDLE(
        folder,
        name="SVM Studio.app",
        icon=str(ICON),
        version=__version__,
        bundle_identifier="org.svmstudio.app",
        info_plist={
            "NSHighResolutionCapable": True,
            "LSApplicationCategoryType": "public.app-category.education",
            "CFBundleDocumentTypes": [
                {"CFBundleTypeRole": "Editor", "LSHandlerRank": "Owner", "LSItemContentTypes": [PROJECT_TYPE]}
            ],
            "UTExportedTypeDeclarations": [
                {
                    "UTTypeIdentifier": PROJECT_TYPE,
                    "UTTypeDescription": "SVM Studio project",
                    "UTTypeConformsTo": ["public.data"],
                    "UTTypeTagSpecification": {
                        "public.filename-extension": ["svmproj"],
                        "public.mime-type": "application/x-svmstudio-project",
                    },
                }
            ],
        },
    )
