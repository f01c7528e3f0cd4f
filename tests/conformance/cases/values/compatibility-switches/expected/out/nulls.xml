<?xml version='1.0' encoding='UTF-8'?>
<Rows>
<Row a="null" c="null"> <b/></Row>
</Rows>
