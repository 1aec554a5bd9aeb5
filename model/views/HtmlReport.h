#pragma once

#include <string>
#include <vector>

#include "model/table/Table.h"

namespace ridgeline {

struct ReportSection {
    struct Picture {
        std::string title;
        std::string png;
        int widthPercent = 100;  ///< of the page
    };

    std::string name;  ///< of its files
    std::string title;
    std::string summary;
    Table table;
    std::optional<Table> totals;  ///< for its CSV file, where `table` has means
    std::vector<Picture> pictures;
};

/// What a reader sees first.
struct ReportHead {
    std::string title;
    std::string verdict;
    std::vector<std::pair<std::string, std::string>>
        facts;  ///< hardware, dates, what is selected, the user's notes
};

/// One page that needs no other file, no script and no network. Of each table it has the top rows.
std::string reportHtml(const ReportHead& head, const std::vector<ReportSection>& sections, bool isDark);

}  // namespace ridgeline
