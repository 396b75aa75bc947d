#pragma once

#include "views/pages/session.h"
#include "views/widgets/card.h"
#include "views/widgets/table_figure.h"

namespace lexiscope {

/// A file's rows with a run's answers, ready to export.
class FileCard : public Card {
    Q_OBJECT

public:
    explicit FileCard(Session& session, TableFigure* rows = new TableFigure(-1));

    void ask(const Run& run, const std::string& path);

Q_SIGNALS:
    void chosen(const std::string& path);

private:
    Session& session_;
    TableFigure* rows_;
};

}  // namespace lexiscope
