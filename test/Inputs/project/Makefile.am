bin_PROGRAMS = app
app_SOURCES = muxes.cpp main.cpp counted.c extra.S
AM_CXXFLAGS = -Wall -Werror
