"""`analysis.late` for the window's own modules, which are loaded when they are first shown."""

from typing import TYPE_CHECKING

from analysis.late import Late

if TYPE_CHECKING:  # mypy and PyInstaller know only the modules that are named here
    import gui.application
    import gui.curves.gallery
    import gui.curves.read_back
    import gui.curves.results
    import gui.curves.rivals_view
    import gui.dataset.scatter
    import gui.export.model_dialog
    import gui.files.failures
    import gui.forward.sizes_view
    import gui.forward.stability_view
    import gui.forward.tables_view
    import gui.outliers.compare_view
    import gui.outliers.outliers_view
    import gui.outliers.terms_view
    import gui.outliers.transform_view
    import gui.ranking.criteria_view
    import gui.reading.preview
    import gui.report.figures
    import gui.report.writing
    import gui.validation.view
    import gui.warm_up
    import gui.window

    late_gui = gui
else:
    late_gui = Late("gui")
