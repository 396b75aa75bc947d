lexiscope_sources(sources derive)
list(FILTER sources EXCLUDE REGEX "main.cpp$")
add_library(lexiscope-derivers STATIC ${sources})
target_link_libraries(lexiscope-derivers PUBLIC lexiscope-core)

set(data ${dataFolder})
file(GLOB written CONFIGURE_DEPENDS RELATIVE ${CMAKE_CURRENT_SOURCE_DIR} lessons/*.json nbest/* starters/*.json starters/*.safetensors)
foreach(name analogies.txt everyday.txt grammar.tsv senses.txt similarity.tsv weather.txt wordings.txt ${written})
    configure_file(${name} ${data}/${name} COPYONLY)
endforeach()
set(derived ${data}/dictionary.txt.zst ${data}/synonyms-new.txt.zst)
foreach(name sentences prose pos supersense category de-en synonyms)
    list(APPEND derived ${data}/${name}.txt.zst ${data}/${name}-valid.txt.zst ${data}/${name}-test.txt.zst)
endforeach()

set(LEXISCOPE_DERIVED_DATA "" CACHE PATH "The data folder of another build or of a package, to copy the built-in text from")
if(LEXISCOPE_DERIVED_DATA)
    foreach(file ${derived})
        cmake_path(GET file FILENAME name)
        configure_file(${LEXISCOPE_DERIVED_DATA}/${name} ${file} COPYONLY)
    endforeach()
    file(GLOB others ${LEXISCOPE_DERIVED_DATA}/licences ${LEXISCOPE_DERIVED_DATA}/fonts)
    file(COPY ${others} DESTINATION ${data})
    add_custom_target(lexiscope-data)
    return()
endif()

# Otherwise the built-in text is derived from Debian's packages; none of it is in the repository.
find_file(GCIDE_FILE gcide.dict.dz PATHS /usr/share/dictd REQUIRED DOC "From the dict-gcide package")
find_path(WORDNET_FOLDER data.noun PATHS /usr/share/wordnet REQUIRED DOC "From the wordnet-base package")
find_file(DING_FILE de-en PATHS /usr/share/trans REQUIRED DOC "From the trans-de-en package")
find_program(BIBLE_PROGRAM bible REQUIRED DOC "From the bible-kjv package")

# Their terms go wherever the text goes.
foreach(package dict-gcide wordnet-base trans-de-en bible-kjv-text)
    find_file(${package}_TERMS copyright PATHS /usr/share/doc/${package} NO_DEFAULT_PATH DOC "The licence of ${package}")
    if(${package}_TERMS)
        configure_file(${${package}_TERMS} ${data}/licences/${package}.txt COPYONLY)
    else()
        install(CODE "message(FATAL_ERROR \"The licence of ${package} was not found. Name it with -D${package}_TERMS=FILE.\")")
    endif()
endforeach()

add_executable(lexiscope-derive derive/main.cpp)
target_link_libraries(lexiscope-derive PRIVATE lexiscope-derivers)
set_target_properties(lexiscope-derive PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${CMAKE_CURRENT_BINARY_DIR})
# It depends on the deriver's sources rather than its binary, which is linked again after any change to core.
add_custom_command(
    OUTPUT ${derived}
    COMMAND ${BIBLE_PROGRAM} -f Gen1:1-Rev22:21 | $<TARGET_FILE:lexiscope-derive> ${GCIDE_FILE} ${WORDNET_FOLDER} ${data} ${DING_FILE}
    DEPENDS ${sources} derive/main.cpp ${GCIDE_FILE} ${WORDNET_FOLDER}/data.noun ${DING_FILE}
    COMMENT "Deriving the built-in corpora and tasks")
add_custom_target(lexiscope-data ALL DEPENDS ${data}/dictionary.txt.zst)
