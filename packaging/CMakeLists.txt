include(GNUInstallDirs)

set(RIDGELINE_MAINTAINER "Ridgeline developers <ridgeline@example.org>" CACHE STRING "The packages' Maintainer field")
set(staged ${CMAKE_CURRENT_BINARY_DIR})

# install_compressed(SOURCE NAME DESTINATION COMPONENT): fills in SOURCE's @variables@ and installs it as NAME.gz.
function(install_compressed source name destination component)
    set(plain ${staged}/${component}/${name})
    configure_file(${source} ${plain} @ONLY NO_SOURCE_PERMISSIONS)
    execute_process(COMMAND gzip -9nfk ${plain} COMMAND_ERROR_IS_FATAL ANY)
    install(FILES ${plain}.gz DESTINATION ${destination} COMPONENT ${component})
endfunction()

# A program, and what Debian wants beside it. Each is a component, and so a package, of its own name.
function(install_program package)
    set(docs ${CMAKE_INSTALL_DATADIR}/doc/${package})
    install(TARGETS ${package} RUNTIME COMPONENT ${package} BUNDLE DESTINATION Applications COMPONENT ${package})
    install(FILES copyright DESTINATION ${docs} COMPONENT ${package})
    install_compressed(changelog changelog ${docs} ${package})
    install_compressed(${package}.1 ${package}.1 ${CMAKE_INSTALL_MANDIR}/man1 ${package})
    install(FILES completion.bash RENAME ${package}
        DESTINATION ${CMAKE_INSTALL_DATADIR}/bash-completion/completions COMPONENT ${package})
endfunction()

install_program(ridgeline-cli)
install(FILES completion.zsh RENAME _ridgeline
    DESTINATION ${CMAKE_INSTALL_DATADIR}/zsh/vendor-completions COMPONENT ridgeline-cli)
install(FILES ${PROJECT_SOURCE_DIR}/README.md ${PROJECT_SOURCE_DIR}/CHANGELOG.md DESTINATION ${CMAKE_INSTALL_DATADIR}/doc/ridgeline-cli COMPONENT ridgeline-cli)
install(DIRECTORY ${PROJECT_SOURCE_DIR}/docs DESTINATION ${CMAKE_INSTALL_DATADIR}/doc/ridgeline-cli COMPONENT ridgeline-cli)

install(DIRECTORY ${PROJECT_SOURCE_DIR}/resources/skills DESTINATION ${CMAKE_INSTALL_DATADIR}/ridgeline-cli COMPONENT ridgeline-cli)

if(RIDGELINE_GUI)
    install_program(ridgeline)
    # The window finds these at ../share/ridgeline from its own folder.
    install(DIRECTORY ${PROJECT_SOURCE_DIR}/resources/samples/ DESTINATION share/ridgeline COMPONENT ridgeline)
    install(FILES ridgeline.desktop DESTINATION ${CMAKE_INSTALL_DATADIR}/applications COMPONENT ridgeline)
    install(FILES ridgeline.xml DESTINATION ${CMAKE_INSTALL_DATADIR}/mime/packages COMPONENT ridgeline)
    install(FILES org.ridgeline.viewer.metainfo.xml DESTINATION ${CMAKE_INSTALL_DATADIR}/metainfo COMPONENT ridgeline)
    install(FILES ${PROJECT_SOURCE_DIR}/resources/icons/ridgeline.svg
        DESTINATION ${CMAKE_INSTALL_DATADIR}/icons/hicolor/scalable/apps COMPONENT ridgeline)
    # A package manager refreshes these caches by itself, and builds its packages under DESTDIR.
    install(CODE [[
        if("$ENV{DESTDIR}" STREQUAL "")
            execute_process(COMMAND update-mime-database "${CMAKE_INSTALL_PREFIX}/share/mime" OUTPUT_QUIET ERROR_QUIET)
            execute_process(COMMAND update-desktop-database "${CMAKE_INSTALL_PREFIX}/share/applications" ERROR_QUIET)
        endif()]] COMPONENT ridgeline)
endif()

set(CPACK_GENERATOR DEB)
set(CPACK_PACKAGE_DIRECTORY ${PROJECT_BINARY_DIR}/packages)
set(CPACK_PACKAGE_CONTACT ${RIDGELINE_MAINTAINER})
set(CPACK_PACKAGE_DESCRIPTION_SUMMARY "")
set(CPACK_STRIP_FILES ON)
set(CPACK_INSTALL_DEFAULT_DIRECTORY_PERMISSIONS
    OWNER_READ OWNER_WRITE OWNER_EXECUTE GROUP_READ GROUP_EXECUTE WORLD_READ WORLD_EXECUTE)
set(CPACK_DEB_COMPONENT_INSTALL ON)
set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
set(CPACK_DEBIAN_COMPRESSION_TYPE xz)
set(CPACK_DEBIAN_PACKAGE_SECTION devel)
set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)

set(CPACK_DEBIAN_RIDGELINE-CLI_PACKAGE_NAME ridgeline-cli)
set(CPACK_DEBIAN_RIDGELINE-CLI_DESCRIPTION "analyzer for ML accelerator profiles (command line)
Reads profiles of JAX, PyTorch and TensorFlow jobs on TPU, GPU, NPU and CPU,
and reports where a step's time goes as text, CSV or JSON. It compares two
runs, and can fail a build on a regression. It needs no Qt and no display.")

set(CPACK_DEBIAN_RIDGELINE_PACKAGE_NAME ridgeline)
set(CPACK_DEBIAN_RIDGELINE_DESCRIPTION "viewer and analyzer for ML accelerator profiles
Opens profiles of JAX, PyTorch and TensorFlow jobs on TPU, GPU, NPU and CPU,
with a timeline, a layer tree and a roofline. It compares two runs, and exports
pictures, tables and reports.")
# Qt loads its plug-ins and fonts at run time, where dpkg-shlibdeps cannot see them.
set(CPACK_DEBIAN_RIDGELINE_PACKAGE_DEPENDS
    "ridgeline-cli (= ${PROJECT_VERSION}), qt6-qpa-plugins, fonts-dejavu-core, shared-mime-info")
set(CPACK_DEBIAN_RIDGELINE_PACKAGE_RECOMMENDS
    "fonts-inter, fonts-wqy-microhei | fonts-noto-cjk, qt6-translations-l10n, desktop-file-utils, hicolor-icon-theme")
set(CPACK_DEBIAN_RIDGELINE_PACKAGE_SUGGESTS "qt6-wayland")
include(CPack)
