# What builds wattyear on a machine without root. See docs/how-to/install.md.
name: wattyear
channels:
  - conda-forge
  - nodefaults
dependencies:
  - c-compiler
  - cmake>=3.21
  - make
  - pkg-config
  - glib>=2.68
  - gsl
  - hdf5
  - yaml
  - jansson
  - libarchive
  - nettle
