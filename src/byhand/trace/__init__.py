"""Recording a topic's working, printing each line, and checking it."""
