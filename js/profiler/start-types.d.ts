// Loading this entry starts the profiler. It exports nothing.
export {}
