"""Human evaluation: studies, sheets and reports."""
