"""What a workshop leaves behind: an HTML report, and in `workbook` an Excel file with live formulas."""

from ncs_core.report.html import html_report

__all__ = ["html_report"]
