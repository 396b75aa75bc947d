# The icon, the version and the manifest that every program carries.
find_program(RSVG_CONVERT rsvg-convert REQUIRED)
find_program(ICOTOOL icotool REQUIRED)
set(logo ${PROJECT_SOURCE_DIR}/resources/icons/lexiscope.svg)
foreach(size 16 32 48 256)
    list(APPEND pictures ${size}.png)
    list(APPEND drawing COMMAND ${RSVG_CONVERT} --width ${size} --height ${size} --output ${size}.png ${logo})
endforeach()
add_custom_command(OUTPUT lexiscope.ico ${drawing} COMMAND ${ICOTOOL} --create --output lexiscope.ico ${pictures} DEPENDS ${logo})

configure_file(lexiscope.rc lexiscope.rc @ONLY)
add_library(lexiscope-manifest OBJECT ${CMAKE_CURRENT_BINARY_DIR}/lexiscope.rc lexiscope.ico)
set_source_files_properties(${CMAKE_CURRENT_BINARY_DIR}/lexiscope.rc PROPERTIES
    OBJECT_DEPENDS "${CMAKE_CURRENT_BINARY_DIR}/lexiscope.ico;${CMAKE_CURRENT_SOURCE_DIR}/lexiscope.manifest")
