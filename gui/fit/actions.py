"""The fit's entries in the Models menu, which the views' buttons share."""

from pathlib import Path

from PySide6.QtCore import QObject, Signal

from analysis.data.reading import SUFFIXES
from analysis.fitting.covariance import Covariance, read_covariance
from analysis.fitting.options import FitOptions
from gui.fit.options_dialog import FitOptionsDialog
from gui.fitted_rows import SWITCH_TIP
from gui.frame import Frame
from gui.widgets.choosing import choose_to_open
from gui.widgets.text import show_problem

ROBUST_TIP = (
    "Fit so that a few bad rows cannot carry the model away. MM is the method unless you choose another."
)
_SECTION = 5
TABLE_FILTERS = [f"Tables ({' '.join('*' + suffix for suffix in SUFFIXES)})", "All files (*)"]


class FitActions(QObject):
    rows_to_predict_chosen = Signal(Path)

    def __init__(self, frame: Frame) -> None:
        super().__init__(frame)
        self._frame, self._session = frame, frame.session
        add = frame.menus.add
        self.robust = add(
            "Models", _SECTION, "Ro&bust Fit", ROBUST_TIP, lambda: self.set_robust(self.robust.isChecked())
        )
        self.robust.setCheckable(True)
        self.without_outliers = add(
            "Models", _SECTION, "Fit &Without Outliers", SWITCH_TIP, self._switch_rows
        )
        self.without_outliers.setCheckable(True)
        tip = "Show the model that has every term of the library, even dependent ones."
        self.all_terms = add("Models", _SECTION, "Fit A&ll Terms", tip, self._select_all_terms)
        tip = "The method, the solver, standard errors, the confidence level and a covariance matrix."
        self.options = add("Models", _SECTION, "&Fit Options…", tip, self._open_options)
        tip = FitOptions.options()["covariance"].help
        self.covariance = add("Models", _SECTION, "Covariance &Matrix…", tip, self._choose_covariance)
        tip = "Treat the rows' errors as independent again."
        self.no_covariance = add(
            "Models", _SECTION, "Remove Covariance Matrix", tip, lambda: self._set_covariance(None)
        )
        tip = "Predict the response for the rows of another file."
        self.predict = add("Models", _SECTION, "&Predict from File…", tip, self._choose_rows)
        session = self._session
        for signal in (
            session.inputs_changed,
            session.recommending.changed,
            session.selection.without_outliers_changed,
        ):
            signal.connect(self._enable)
        self._enable()

    def set_robust(self, robust: bool) -> None:
        self.set_method("mm" if robust else "ols")

    def set_method(self, method: str) -> None:
        self._session.document.edit_section("Change Method", "fit", method=method)

    def _enable(self) -> None:
        project = self._session.project
        for action in (self.robust, self.options, self.covariance):
            action.setEnabled(project is not None)
        for action in (self.all_terms, self.predict):
            action.setEnabled(self._session.design is not None)
        self.robust.setChecked(bool(project and project.fit.robust))
        self.without_outliers.setEnabled(bool(self._session.avoidable_outliers))
        self.without_outliers.setChecked(self._session.selection.without_outliers)
        self.no_covariance.setEnabled(bool(project and project.fit.covariance))

    def _switch_rows(self) -> None:
        self._session.selection.set_without_outliers(self.without_outliers.isChecked())

    def _select_all_terms(self) -> None:
        if design := self._session.design:
            self._session.selection.set_models([design.texts(design.full_model)])

    def _open_options(self) -> None:
        FitOptionsDialog(self._frame, self._session.document, self.covariance, self.no_covariance).open()

    def _choose_rows(self) -> None:
        choose_to_open(self._frame, "Rows to Predict", TABLE_FILTERS, self.rows_to_predict_chosen.emit)

    def _choose_covariance(self) -> None:
        choose_to_open(self._frame, "Covariance Matrix", TABLE_FILTERS, self._read_covariance)

    def _read_covariance(self, path: Path) -> None:
        self._session.jobs.once(
            "Reading the covariance matrix",
            read_covariance,
            path,
            done=self._set_covariance,
            failed=lambda message: show_problem(self._frame, "Covariance Matrix", message),
        )

    def _set_covariance(self, covariance: Covariance | None) -> None:
        name = "Use Covariance Matrix" if covariance else "Remove Covariance Matrix"
        self._session.document.edit_section(name, "fit", covariance=covariance)
