project('app', 'c', 'cpp', default_options: ['optimization=2', 'werror=true'])
executable('app', 'muxes.cpp', 'main.cpp', 'counted.c', 'extra.S')
