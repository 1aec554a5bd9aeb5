#include "model/platform/Encoding.h"

#include <iconv.h>

namespace ridgeline {

bool isUtf16(std::string_view head) {
    return head.starts_with("\xff\xfe") || head.starts_with("\xfe\xff");
}

std::string asUtf8(std::string_view text) {
    std::string plain(text);
    if (isUtf16(text)) {
        plain.resize(2 * text.size());
        char* from = const_cast<char*>(text.data());
        char* to = plain.data();
        std::size_t left = text.size();
        std::size_t room = plain.size();
        iconv_t converter = ::iconv_open("UTF-8//IGNORE", "UTF-16");
        ::iconv(converter, &from, &left, &to, &room);
        ::iconv_close(converter);
        plain.resize(plain.size() - room);
    }
    while (plain.starts_with("\uFEFF")) plain.erase(0, 3);
    return plain;
}

File asUtf8(File file) {
    if (!isUtf16(file.readUpTo(0, 2))) return file;
    File plain = file.unpacked(file.path());
    plain.append(asUtf8(file.read({0, file.size()})));
    return plain;
}

}  // namespace ridgeline
