"""Sets of columns that many readers want."""

PRESETS = {
    "social-science": {
        "Question": "What research question does the study ask?",
        "Theory": "Which theory or hypotheses does it build on or test?",
        "Data": "What data does it use: source, sample size, place and period?",
        "Variables": "What are its outcome and its main explanatory or treatment variables?",
        "Design": "What is its research design or identification strategy?",
        "Findings": "What are its main findings, with their effect sizes?",
        "Mechanisms": "Which mechanisms or channels does it propose or test?",
        "Heterogeneity": "How do its effects differ across groups or settings?",
        "Robustness": "Which robustness checks does it report, and what do they show?",
        "Limitations": "Which limitations do the authors state?",
    }
}
