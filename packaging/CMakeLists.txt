# What `cmake --install` and the Debian package hold. The kernels install themselves.
set(id app.lexiscope.Lexiscope)
install(TARGETS lexiscope lexiscope-cli RUNTIME DESTINATION bin)
install(DIRECTORY ${CMAKE_BINARY_DIR}/share/lexiscope DESTINATION share)
install(FILES ${id}.desktop DESTINATION share/applications)
install(FILES ${id}.metainfo.xml DESTINATION share/metainfo)
install(FILES bundle-type.xml DESTINATION share/mime/packages RENAME ${id}.xml)
install(FILES ../resources/icons/lexiscope.svg DESTINATION share/icons/hicolor/scalable/apps RENAME ${id}.svg)
install(FILES completion.bash DESTINATION share/bash-completion/completions RENAME lexiscope-cli)
install(FILES completion.fish DESTINATION share/fish/vendor_completions.d RENAME lexiscope-cli.fish)
install(FILES copyright ../README.md ../LICENSE DESTINATION share/doc/lexiscope)
install(DIRECTORY ../docs DESTINATION share/doc/lexiscope PATTERN screenshots EXCLUDE)

# The built-in text is derived from these packages, so their terms go with it.
foreach(package dict-gcide wordnet-base trans-de-en bible-kjv-text)
    find_file(${package}_TERMS copyright PATHS /usr/share/doc/${package} NO_DEFAULT_PATH DOC "The licence of ${package}")
    if(${package}_TERMS)
        file(REAL_PATH ${${package}_TERMS} terms)
        install(FILES ${terms} DESTINATION share/doc/lexiscope/data-licences RENAME ${package})
    else()
        install(CODE "message(FATAL_ERROR \"The licence of ${package} was not found. Name it with -D${package}_TERMS=FILE.\")")
    endif()
endforeach()

add_custom_command(OUTPUT lexiscope-cli.1 COMMAND lexiscope-cli manual > lexiscope-cli.1 DEPENDS lexiscope-cli)
add_custom_target(lexiscope-manual ALL DEPENDS lexiscope-cli.1)
install(FILES lexiscope.1 ${CMAKE_CURRENT_BINARY_DIR}/lexiscope-cli.1 DESTINATION share/man/man1)

set(CPACK_GENERATOR DEB)
set(CPACK_PACKAGE_NAME lexiscope)
set(CPACK_PACKAGE_CONTACT "The Lexiscope project")
set(CPACK_PACKAGE_DESCRIPTION_SUMMARY "see how machines learn language")
set(CPACK_PACKAGE_DESCRIPTION "Trains word vectors and small language models, from n-grams to ELMo, GPT and
BERT, and shows what is inside them. It has a window, a command line, its own
training text and thirteen lessons, and needs no network.")
set(CPACK_STRIP_FILES ON)
set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
set(CPACK_DEBIAN_PACKAGE_SECTION education)
set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)
# Qt loads these while it runs, so no linker sees them.
set(CPACK_DEBIAN_PACKAGE_DEPENDS "libqt6sql6-sqlite, qt6-qpa-plugins, fonts-inter, shared-mime-info, ca-certificates")
set(CPACK_DEBIAN_PACKAGE_RECOMMENDS "fonts-wqy-microhei, fonts-dejavu-core, bash-completion")
set(CPACK_DEBIAN_PACKAGE_SUGGESTS "parallel, qt6-wayland")
include(CPack)
