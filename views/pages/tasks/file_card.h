#pragma once

#include "views/pages/query_card.h"
#include "views/widgets/table_figure.h"

namespace lexiscope {

/// Shows a file's rows with a run's predictions, ready to export.
class FileCard : public QueryCard {
    Q_OBJECT

public:
    explicit FileCard(TableFigure* rows = new TableFigure(-1));

    /// Labels the file of the choice "file".
    void showFile(const Inquiry& inquiry);

Q_SIGNALS:
    void chosen(const std::string& path);

private:
    TableFigure* rows_;
};

}  // namespace lexiscope
