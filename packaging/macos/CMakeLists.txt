# The programs and their data are built into Lexiscope.app already. These are the bundle's other files.
configure_file(Info.plist ${dataFolder}/../Info.plist @ONLY)
file(COPY ../copyright ../../LICENSE DESTINATION ${dataFolder})

find_program(RSVG_CONVERT rsvg-convert REQUIRED)
set(logo ${PROJECT_SOURCE_DIR}/resources/icons/lexiscope.svg)
foreach(size 16 32 128 256 512)
    list(APPEND drawing COMMAND ${RSVG_CONVERT} --width ${size} --height ${size} --output lexiscope.iconset/icon_${size}x${size}.png ${logo})
endforeach()
add_custom_command(
    OUTPUT ${dataFolder}/lexiscope.icns
    COMMAND ${CMAKE_COMMAND} -E make_directory lexiscope.iconset
    ${drawing}
    COMMAND iconutil --convert icns --output ${dataFolder}/lexiscope.icns lexiscope.iconset
    DEPENDS ${logo})
add_custom_target(lexiscope-icon ALL DEPENDS ${dataFolder}/lexiscope.icns)
