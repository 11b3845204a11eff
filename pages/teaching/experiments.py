"""The talk's computational study: recorded, run here, or opened from a file."""

import streamlit as st

from ncs_core.experiments import read_runs, recorded_runs
from pages.teaching.study import bench, plots

st.subheader("How fast are the methods, and how well do they generalise?", anchor=False)
sources = ["Recorded study", "Run your own", "Open a file"]
source = st.segmented_control("Results", sources, default=sources[0], required=True, label_visibility="collapsed")
if source == sources[1]:
    bench.show()
elif source == sources[2]:
    if upload := st.file_uploader("A CSV file of runs, as `ncs experiment` writes it", type="csv"):
        plots.show(read_runs(upload), "From your file")
elif (recorded := recorded_runs()) is None:
    st.info("This copy has no recorded study. Choose **Run your own** to make one.")
else:
    plots.show(recorded, "Recorded results, shipped with the app")
