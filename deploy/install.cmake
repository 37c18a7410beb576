# Installation and packaging. Each program is one component and one Debian package.

include(GNUInstallDirs)
# Otherwise packaging would first build every test.
set(CMAKE_SKIP_INSTALL_ALL_DEPENDENCY ON)
set(deploy_directory ${CMAKE_CURRENT_LIST_DIR})
set(data_directory ${CMAKE_INSTALL_DATADIR})

foreach(program paku pakud)
    add_custom_command(
        OUTPUT ${program}.1 DEPENDS ${program} ${deploy_directory}/man/${program}.1.in ${deploy_directory}/man/fill.cmake
        COMMAND ${CMAKE_COMMAND} -DPROGRAM=$<TARGET_FILE:${program}> -DVERSION=${PROJECT_VERSION}
                -DTEMPLATE=${deploy_directory}/man/${program}.1.in -DPAGE=${PROJECT_BINARY_DIR}/${program}.1
                -P ${deploy_directory}/man/fill.cmake)
    install(TARGETS ${program} COMPONENT ${program})
    install(FILES ${PROJECT_BINARY_DIR}/${program}.1 DESTINATION ${CMAKE_INSTALL_MANDIR}/man1
            COMPONENT ${program})
    install(DIRECTORY docs/ DESTINATION ${data_directory}/doc/${program} COMPONENT ${program}
            PATTERN __pycache__ EXCLUDE)
    install(FILES CHANGELOG.md DESTINATION ${data_directory}/doc/${program} COMPONENT ${program})
    install(FILES LICENSE DESTINATION ${data_directory}/doc/${program} RENAME copyright COMPONENT ${program})
endforeach()
add_custom_target(manuals ALL DEPENDS paku.1 pakud.1)

install(FILES ${deploy_directory}/paku.desktop DESTINATION ${data_directory}/applications COMPONENT paku)
install(FILES client/web/site/icon.svg DESTINATION ${data_directory}/icons/hicolor/scalable/apps
        RENAME paku.svg COMPONENT paku)
install(FILES ${deploy_directory}/pakud.service ${deploy_directory}/pakud-worker@.service
        DESTINATION lib/systemd/system COMPONENT pakud)
install(FILES ${deploy_directory}/paku.conf DESTINATION lib/sysusers.d COMPONENT pakud)
install(FILES ${deploy_directory}/pakud.ini ${deploy_directory}/Caddyfile ${deploy_directory}/cluster.Caddyfile
        DESTINATION ${data_directory}/paku COMPONENT pakud)

set(CPACK_GENERATOR DEB)
set(CPACK_STRIP_FILES ON)
set(CPACK_PACKAGE_CONTACT "The paku authors")
set(CPACK_PACKAGE_DESCRIPTION_SUMMARY "Networked Pac-Man with leaderboards and replays")
set(CPACK_DEB_COMPONENT_INSTALL ON)
set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
set(CPACK_DEBIAN_PACKAGE_SECTION games)
set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)
set(CPACK_DEBIAN_PACKAGE_CONTROL_STRICT_PERMISSION ON)
# libwebsockets loads its libuv support at run time, so the dependency is not detected.
set(CPACK_DEBIAN_PAKU_PACKAGE_NAME paku)
set(CPACK_DEBIAN_PAKU_DESCRIPTION "The SDL client and the command line.")
set(CPACK_DEBIAN_PAKU_PACKAGE_DEPENDS "libwebsockets-evlib-uv, fonts-unifont, ca-certificates")
set(CPACK_DEBIAN_PAKU_PACKAGE_SUGGESTS "pakud, ffmpeg")
set(CPACK_DEBIAN_PAKUD_PACKAGE_NAME pakud)
set(CPACK_DEBIAN_PAKUD_DESCRIPTION "The server, with the web client.")
set(CPACK_DEBIAN_PAKUD_PACKAGE_DEPENDS "libwebsockets-evlib-uv, systemd | systemd-sysusers")
set(CPACK_DEBIAN_PAKUD_PACKAGE_SUGGESTS "caddy, nats-server")
set(CPACK_DEBIAN_PAKUD_PACKAGE_CONTROL_EXTRA ${deploy_directory}/debian/postinst ${deploy_directory}/debian/prerm)
include(CPack)
