"""What a running app needs: its start, its gate, its workers, and each tab's hold on a study."""
